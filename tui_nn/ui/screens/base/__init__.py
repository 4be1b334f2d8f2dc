"""The base classes of the screens, and the parts that several screens share."""
