"""Pictures and replay pages. Each picture is described once, as a scene of plain shapes."""
