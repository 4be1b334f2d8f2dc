"""The screens. Each is a module or a package, and is imported when first opened.

`shell.SCREENS` lists them.
"""
