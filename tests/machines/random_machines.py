"""Random state machines, as text, for the property tests."""

from itertools import count

DECLARATIONS = "var n: 0..2 = 0\ninput x: 0..3\ninput ok: bool"
GUARDS = ["", "", "", "x > 1", "x <= 1", "x == n", "ok", "not ok", "n < 2", "n == 2", "ok and x > 0", "x > 2 or n == 1"]
ACTIONS = ["", "", "", "n += 1", "n = 0", "n = x", "beep"]


def line(id, source, target, event, guard, action):
    label = f"{event} {f'[{guard}]' * bool(guard)} {f'/ {action}' * bool(action)}".strip()
    return f"{id} {source} --> {target} : {label}" if target else f"{id} reject {source} : {label}"


def flat_arrows(random):
    """The states, the final ones, and (id, source, target, event, guard, action). No target means a reject."""
    states = list("ABCDE"[: random.randint(2, 5)])
    arrows = []
    for number in range(1, random.randint(2, 10)):
        target = random.choice([*states, *states, None])
        action = random.choice(ACTIONS) if target else ""
        guard = random.choice([*GUARDS, "else"])
        arrows.append((f"T{number}", random.choice(states), target, random.choice("ab"), guard, action))
    return states, random.sample(states, random.choice([0, 0, 1])), arrows


def flat_text(states, finals, arrows):
    head = [DECLARATIONS, f"states: {', '.join(states)}", *(f"final: {name}" for name in finals)]
    return "\n".join([*head, *(line(*arrow) for arrow in arrows)])


def nested_text(random):
    """Composite states, regions, history, entry and exit actions, and transitions with no event."""
    numbers, states, targets = count(), [], []

    def block(depth):
        lines = []
        for _ in range(random.randint(1, 2) + (depth == 0)):
            states.append(name := f"S{next(numbers)}")
            if depth < 2 and random.random() < 0.45:
                regions = [block(depth + 1) for _ in range(random.randint(1, 2))]
                lines += [f"state {name} {{", "\n--\n".join(regions), "}"]
                targets.append(name + random.choice(["[H]", "[H*]"]))
            else:
                lines.append(f"state {name}")
            lines += [f"{name} : {moment} / {moment} {name}" for moment in ("entry", "exit") if random.random() < 0.3]
        return "\n".join(lines)

    lines = [DECLARATIONS, block(0), f"final: {random.choice(states)}"]
    for number in range(1, random.randint(4, 12)):
        event = random.choice(["a", "b", "c"] * 4 + [""])
        guard = random.choice(GUARDS) if event else "n == 1"
        ends = random.choice(states), random.choice(states * 2 + targets)
        lines.append(line(f"T{number}", *ends, event, guard, random.choice(ACTIONS) if event else "n = 2"))
    return "\n".join(lines)
