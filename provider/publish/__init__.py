"""Publishers send the graph out. Each type of destination is a folder."""
