"""The sections of `stats`. Each module defines a `Section`, which `statistics.api.SECTIONS` lists."""
