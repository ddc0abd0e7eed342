# A whole program: a loop of commands on standard input.
format: 1
title: Ledger
file: ledger.c
model: solution.c
template: template.c
tests: tests
marks: 50

tasks:
  - id: accounts
    title: Accounts
    marks: 10
    function: main
    rules:
      - id: open-accounts
        title: accounts are opened and numbered, one for each name
        marks: 4
        inputs:
          commands: { length: 10..20, each: ["open {a..g}", "balance {a..g}"] }
        stdin: &empty "{lines(commands)}quit\n"
        compare: [answer]
        generate: 15
      - id: close-accounts
        title: a closed account is paid out, and its number is not used again
        marks: 4
        inputs:
          commands: { length: 20..50, each: ["open {a..f}", "close {a..f}", "deposit {a..f} {1..300}", "balance {a..f}"] }
        stdin: *empty
        compare: [answer]
        generate: 20
      - id: full-bank
        title: there are never more than eight accounts
        marks: 2
        tests: full-bank
        inputs:
          commands: { length: 20..40, each: ["open {a..m}", "open {k..z}", "close {a..z}"] }
        stdin: *empty
        compare: [answer]
        generate: 10

  - id: money
    title: Moving money
    marks: 17
    function: main
    rules:
      - id: deposits
        title: deposits add up to the cent
        marks: 3
        inputs:
          commands:
            length: 10..30
            each:
              - &deposit "deposit {a..d} {0..300}.{0..9}{0..9}"
              - "deposit {a..e} {1..300}"
              - "deposit {a..d} {0..9}.{1..9}"
              - &balance "balance {a..d}"
        stdin: &four "open c\nopen a\nopen d\nopen b\n{lines(commands)}quit\n"
        compare: [answer]
        generate: 20
      - id: withdrawals
        title: a withdrawal needs the funds
        marks: 4
        inputs:
          commands: { length: 15..45, each: [*deposit, &withdraw "withdraw {a..e} {0..200}.{0..9}{0..9}", *balance] }
        stdin: *four
        compare: [answer]
        generate: 25
      - id: transfers
        title: a transfer moves money between two different accounts
        marks: 4
        inputs:
          commands: { length: 15..55, each: [*deposit, &transfer "transfer {a..d} {a..e} {1..150}", *balance] }
        stdin: *four
        compare: [answer]
        generate: 25
      - id: overdrafts
        title: an account may go as far below zero as its limit
        marks: 4
        tests: last-cent
        inputs:
          commands: { length: 20..55, each: [&limit "limit {a..d} {0..400}", *deposit, *withdraw, *withdraw, *transfer, *balance] }
        stdin: *four
        compare: [answer]
        generate: 25
      - id: bad-amounts
        title: a badly written amount is refused
        marks: 2
        tests: amounts
        inputs:
          commands:
            length: 10..25
            each: [*deposit, "deposit a -{1..9}", "deposit b {1..9}.{100..999}", "withdraw c {1..99}{a..z}", "limit d {1..9}.", "transfer a b 0"]
        stdin: *four
        compare: [answer]
        generate: 10

  - id: books
    title: The books
    marks: 17
    function: main
    rules:
      - id: statements
        title: a statement has the last five entries, newest first
        marks: 4
        inputs:
          commands: { length: 25..55, each: [*deposit, *deposit, *withdraw, *transfer, &statement "statement {a..e}"] }
        stdin: *four
        compare: [answer]
        generate: 25
      - id: listing
        title: the list goes from richest to poorest, and then by name
        marks: 3
        inputs:
          commands: { length: 10..40, each: ["deposit {a..g} {1..3}0", "withdraw {a..g} {1..3}0", *limit, "open {e..g}", list] }
        stdin: *four
        compare: [answer]
        generate: 20
      - id: interest
        title: savings earn interest, and debts cost double
        marks: 4
        inputs:
          commands: { length: 15..50, each: [*deposit, *limit, *withdraw, &interest "interest {0..22}", *balance] }
        stdin: *four
        compare: [answer]
        generate: 20
      - id: undo
        title: undo takes back the whole of the last command that moved money
        marks: 4
        tests: undo-chain
        inputs:
          commands: { length: 20..55, each: [*deposit, *withdraw, *transfer, *interest, undo, undo, *balance] }
        stdin: *four
        compare: [answer]
        generate: 25
      - id: summary
        title: the summary adds up the savings and the debts
        marks: 2
        inputs:
          commands: { length: 10..40, each: [*deposit, *limit, *withdraw, *withdraw, summary] }
        stdin: *four
        compare: [answer]
        generate: 15

  - id: session
    title: The whole session
    marks: 6
    function: main
    rules:
      - id: bad-commands
        title: it survives unknown commands, missing words, blank lines and the end of the input
        marks: 2
        tests: no-quit
        inputs:
          commands: { length: 10..20, each: [*deposit, "pay {a..d} {1..9}", "deposit {a..d}", open, "undo {1..3}", "transfer a b 1 2", ""] }
        stdin: *four
        compare: [answer]
        generate: 10
      - id: busy-day
        title: all the commands work together
        marks: 2
        inputs: &everything
          commands:
            length: 40..55
            each: [*deposit, *deposit, *withdraw, *transfer, *limit, *interest, *balance, *statement, "open {a..f}", "close {a..f}", undo, list, summary]
        stdin: *four
        compare: [answer]
        generate: 30
      - id: layout
        title: it prints exactly as the handout does
        marks: 2
        tests: handout
        inputs: *everything
        stdin: *four
        compare: [output-lines]
        generate: 15
