"""The recurrent networks: what they read, how they are built, and how they learn."""
