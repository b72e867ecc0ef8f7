"""The forecasters, behind one interface."""
