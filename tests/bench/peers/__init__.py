"""Drivers of the systems that hunch is compared with. Each is a process that prints JSON."""
