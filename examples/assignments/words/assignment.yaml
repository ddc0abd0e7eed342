# yaml-language-server: $schema=../../../docs/assignment.schema.json
format: 1
title: Words
file: words.c
model: solution.c
template: template.c
marks: 25

tasks:
  - id: countWords
    title: countWords
    marks: 5
    function: countWords
    rules:
      - id: count-plain
        title: words with one space between them are counted
        marks: 3
        cases:
          - { calls: 'countWords("one")', expect: { returns: 1 } }
          - { calls: 'countWords("to be, or not")', expect: { returns: 4 } }
      - id: count-spaces
        title: extra spaces make no extra words
        marks: 2
        hint: Count the places where a word starts, and not the spaces.
        inputs: { text: { length: 0..20, alphabet: "ab.  " } }
        generate: 200

  - id: isPalindrome
    title: isPalindrome
    marks: 5
    function: isPalindrome
    rules:
      - id: palindrome
        title: a palindrome is told from other words
        marks: 4
        inputs: { word: { length: 0..7, alphabet: ab } }
        generate: 200
      - id: palindrome-case
        title: upper and lower case count as the same
        marks: 1
        hint: Compare tolower of each letter.
        inputs: { word: { length: 2..5, alphabet: aAbB } }
        generate: 100
        requires: [palindrome]

  - id: encrypt
    title: encrypt
    marks: 6
    function: encrypt
    rules:
      - id: shift
        title: letters move on by the key
        marks: 3
        inputs: { text: { length: 1..10, alphabet: a-mA-M }, key: 0..13 }
        generate: 100
        cases:
          - { calls: 'encrypt(text = "Hal", 1)', expect: { text: Ibm } }
      - id: shift-wraps
        title: z wraps round to a, and other characters stay
        marks: 3
        hint: Work out the letter's place in the alphabet first, and use % 26.
        inputs: { text: { length: 1..16, alphabet: " -~" }, key: 0..25 }
        generate: 200
        requires: [shift]

  - id: copyWithout
    title: copyWithout
    marks: 5
    function: copyWithout
    rules:
      - id: copy
        title: the copy lacks the unwanted character, and is a whole string
        marks: 5
        hint: End the copy with '\0'.
        inputs:
          to: { capacity: len(from) + 1 }
          from: { length: 0..12, alphabet: a-d }
          unwanted: a..e
        generate: 200

  - id: printFramed
    title: printFramed
    marks: 4
    function: printFramed
    rules:
      - id: frame
        title: the word is framed
        marks: 3
        inputs: &word { word: { length: 1..12 } }
        compare: [output]
        generate: 30
      - id: frame-spacing
        title: the spaces and line ends are exact
        marks: 1
        inputs: *word
        compare: [exact-output]
        generate: 10
        requires: [frame]
