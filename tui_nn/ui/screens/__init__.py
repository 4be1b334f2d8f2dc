"""The screens. Each is a module, or a package with its helpers, and is imported when first opened.

`shell.SCREENS` lists them.
"""
