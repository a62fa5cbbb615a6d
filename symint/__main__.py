from symint.cli.main import main

main()
