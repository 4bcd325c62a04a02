"""What teachers type: the spelling of terms, the modifiers, and the grammar of a line."""
