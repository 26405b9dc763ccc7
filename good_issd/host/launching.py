def plug_in() -> None:
    pass
