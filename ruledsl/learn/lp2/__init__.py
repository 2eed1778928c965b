"""(LP)², after Ciravegna (2001): rules that place, complete and shift the tags at the two ends of a field."""
