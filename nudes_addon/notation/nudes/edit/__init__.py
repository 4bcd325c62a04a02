"""An edits text: NUDES lines that are performed over a motion that is already there."""
