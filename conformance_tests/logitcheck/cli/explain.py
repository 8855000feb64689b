def explain(name: str) -> None:
    print(name)
