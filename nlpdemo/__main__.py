from nlpdemo.cli import main

main()
