from longtap.cli import main

main()
