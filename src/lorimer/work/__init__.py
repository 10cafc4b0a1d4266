"""Work that an agent is given: prompts, plans, handoffs, dispatch and worktrees."""
