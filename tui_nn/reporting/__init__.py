"""Reports as text, HTML and Markdown, with their plots and number formats."""
