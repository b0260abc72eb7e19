"""Reading, writing and checking what users write: files, schemas, positions and names."""
