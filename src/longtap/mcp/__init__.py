"""The MCP server: another agent runs programs on one device, and can be their model."""
