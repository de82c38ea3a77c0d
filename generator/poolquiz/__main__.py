from poolquiz.cli import main

main()
