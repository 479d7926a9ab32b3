# Code, which only macros and generators handle.
#- Expr GlobalRef LineNumberNode QuoteNode Tuple esc
