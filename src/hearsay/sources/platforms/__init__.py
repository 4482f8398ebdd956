"""The formats of platforms and tools. shapes.yaml declares them, and code is only for what is particular to one."""
