"""The workbench's dialogs."""
