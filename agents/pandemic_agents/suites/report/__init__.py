"""What a suite writes for people to read: the page, its tables and its plots."""
