"""The commands for analysts and scripts. They compute in the calling process."""
