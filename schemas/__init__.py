"""The schemas and type inventories, as package data."""
