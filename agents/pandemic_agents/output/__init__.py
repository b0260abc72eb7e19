"""Where commands write: the terminal, files and folders."""
