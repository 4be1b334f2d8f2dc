"""Guards against results that look too good."""
