"""The check functions. Every module here is imported, and each function under `@register_check` is run."""
