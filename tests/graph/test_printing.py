from newsgraph.cli.printing import print_table


def test_names_cannot_drive_the_terminal(capsys):
    print_table(["name", "articles"], [("\x1b[2J[bold]Eve[/] :smile:\n\u202eevil\x9b", 12345), ("Al", None)])
    assert capsys.readouterr().out.splitlines() == [
        f"{'name':44}articles",
        "\\x1b[2J[bold]Eve[/] :smile: \\u202eevil\\x9b    12,345",
        "Al",
    ]
