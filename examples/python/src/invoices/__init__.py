def split(cents: int, people: int) -> list[int]:
    """Share an amount so that no cent is lost."""
    share, rest = divmod(cents, people)
    return [share + (index < rest) for index in range(people)]
