"""Networks that take an edge mask as an argument, and the edge selector that makes one."""
