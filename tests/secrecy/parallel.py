"""Plays a story through the parallel environment, where a seat is shown every step."""

import pandemic_env


def parallel_transcript(story, watchers):
    """All that the watchers are given at each step, up to the story's last prompt or its end."""
    env = pandemic_env.parallel_env(**story.options.as_dict())
    observations, infos = env.reset(seed=story.start.seed)
    transcript, actions = [_given(watchers, observations, infos)], story.actions[::-1]
    while env.agents:
        deciding = [agent for agent in env.agents if observations[agent]["action_mask"].sum() > 1]
        if deciding and not actions:
            break
        observations, *rest = env.step({agent: actions.pop() for agent in deciding})
        transcript.append(_given(watchers, observations, *rest))
    assert not actions
    return transcript


def _given(watchers, observations, *rest):
    return [
        (
            [array.tobytes() for array in observations[agent].values()],
            [each[agent] for each in rest],
        )
        for agent in watchers
    ]
