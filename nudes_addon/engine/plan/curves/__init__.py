"""Values over time that meet their goals: a joint's angles, and the facing."""
