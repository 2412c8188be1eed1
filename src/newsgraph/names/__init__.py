"""What a name is: parts, titles, nicknames, folding. Imports nothing else of ours."""
