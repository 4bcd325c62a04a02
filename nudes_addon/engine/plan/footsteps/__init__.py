"""The footstep planner: where and when each foot, knee or hand bears weight."""
