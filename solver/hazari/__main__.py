from hazari._cli.main import main

main()
