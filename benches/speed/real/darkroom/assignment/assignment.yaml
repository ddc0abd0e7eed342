# A project: the course provides a header and a C file, and students hand in three files.
format: 1
title: Darkroom
file: [filters.c, regions.c, formats.c]
model: [model/filters.c, model/regions.c, model/formats.c]
template: [template/filters.c, template/regions.c, template/formats.c]
provide: [image.h, image.c]
helpers: helpers.c
marks: 60

tasks:
  - id: stretchContrast
    title: stretchContrast
    marks: 5
    function: stretchContrast
    rules:
      - id: stretch-range
        title: the greys are spread from black to white
        marks: 4
        hint: Multiply before you divide, and round half up.
        before: [{ build: photo, inputs: { image: out, darkest: 0..100, lightest: 110..WHITE } }]
        generate: 100
      - id: stretch-flat
        title: a picture of one grey stays as it is
        marks: 1
        before: [{ build: photo, inputs: { image: out, darkest: 0..WHITE, lightest: darkest } }]
        requires: [stretch-range]
        generate: 20

  - id: rotate
    title: rotate
    marks: 5
    function: rotate
    rules:
      - id: rotate-clockwise
        title: it turns by one, two or three quarters
        marks: 4
        before: &photo [{ build: photo, inputs: { image: out, darkest: 0, lightest: WHITE } }]
        inputs: { quarters: 1..3, out: out }
        generate: 100
      - id: rotate-any
        title: it takes any number of quarters, negative ones too
        marks: 1
        hint: In C, -1 % 4 is -1.
        before: *photo
        inputs: { quarters: [-9..0, 4..9], out: out }
        generate: 60

  - id: crop
    title: crop
    marks: 5
    function: crop
    rules:
      - id: crop-overlap
        title: it copies the part of the box that is in the picture
        marks: 4
        before: *photo
        inputs: &box
          box: { fields: { top: -3..12, left: -3..12, height: 0..10, width: 0..10 } }
          out: out
        when: result == 1
        generate: 150
      - id: crop-nothing
        title: a box that misses the picture is refused
        marks: 1
        before: *photo
        inputs: *box
        when: result == 0
        compare: [value]
        requires: [crop-overlap]
        generate: 60

  - id: convolve
    title: convolve
    marks: 6
    function: convolve
    rules:
      - id: convolve-blur
        title: it blurs with a kernel of small weights
        marks: 4
        before: *photo
        inputs: { kernel: { each: 0..1 }, divisor: 9, out: out }
        generate: 80
      - id: convolve-clamps
        title: a sum beyond black or white is clamped
        marks: 2
        before: *photo
        inputs: { kernel: { each: -4..5 }, divisor: 1..4, out: out }
        generate: 80

  - id: medianFilter
    title: medianFilter
    marks: 5
    function: medianFilter
    rules:
      - id: median-of-nine
        title: each pixel becomes the middle one of the nine round it
        marks: 5
        before: *photo
        inputs: { out: out }
        generate: 100

  - id: histogram
    title: histogram
    marks: 3
    function: histogram
    rules:
      - id: histogram-counts
        title: each pixel is counted in its range
        marks: 3
        hint: The counts do not start at 0 by themselves.
        before: *photo
        inputs: { bins: [1, 2, 4, 8, 16, 32], counts: { capacity: bins } }
        generate: 100

  - id: bucketFill
    title: bucketFill
    marks: 7
    function: bucketFill
    rules:
      - id: fill-region
        title: it paints the whole region and nothing else
        marks: 5
        before: &drawing [{ build: drawing, inputs: { image: out, rows: out, cols: out, shapes: 2..14 } }]
        inputs: { row: 0..rows - 1, col: 0..cols - 1, grey: 1..84 }
        generate: 150
      - id: fill-same
        title: a region that has that grey already is left alone
        marks: 1
        before: *drawing
        inputs: { row: 0..rows - 1, col: 0..cols - 1, grey: [0, 85, 170, WHITE] }
        when: result == 0
        requires: [fill-region]
        generate: 30
      - id: fill-outside
        title: a place outside the picture changes nothing
        marks: 1
        before: *drawing
        inputs: { row: [-1, 2, rows], col: [-1, 2, cols], grey: 40 }
        where: row != 2 || col != 2
        requires: [fill-region]
        generate: 40

  - id: countBlobs
    title: countBlobs
    marks: 6
    function: countBlobs
    rules:
      - id: blobs-drawing
        title: shapes that touch count as one
        marks: 4
        before: *drawing
        inputs: &threshold { threshold: [85, 170, WHITE, 1..WHITE] }
        generate: 120
      - id: blobs-noise
        title: it follows winding regions, but not across corners
        marks: 2
        before: *photo
        inputs: { threshold: 80..200 }
        generate: 80

  - id: boundingBox
    title: boundingBox
    marks: 4
    function: boundingBox
    rules:
      - id: box-tight
        title: the box just holds the light pixels, or is all zeros
        marks: 4
        before: [{ build: drawing, inputs: { image: out, rows: out, cols: out, shapes: 0..5 } }]
        inputs: *threshold
        generate: 120

  - id: readPgm
    title: readPgm
    marks: 6
    function: readPgm
    rules:
      - id: read-picture
        title: it reads a good file
        marks: 4
        inputs:
          width: 1..MAX_SIDE
          height: 1..MAX_SIDE
          greys: { length: width * height, each: 0..WHITE }
          from: "P2\n{width} {height}\n255\n{greys}\n"
          out: out
        generate: 80
      - id: read-bad-header
        title: it says what is wrong with a header
        marks: 1
        inputs:
          from:
            - "P{3..6}\n1 1\n255\n0\n"
            - "P2\n{-1..0} {1..4}\n255\n"
            - "P2\n{1..4} {-1..0}\n255\n"
            - "P2\n{15..18} {15..18}\n255\n"
            - "P2\n1 1\n{1..254}\n0\n"
            - "P2\n{1..9}\n"
          out: out
        compare: [value]
        requires: [read-picture]
        generate: 60
      - id: read-bad-pixels
        title: it says what is wrong with the pixels
        marks: 1
        inputs:
          greys: { length: 0..12, each: 0..WHITE }
          last: ["", "-1", "256", grey]
          from: "P2\n4 3\n255\n{greys} {last}\n"
          out: out
        compare: [value]
        requires: [read-picture]
        generate: 60

  - id: writePgm
    title: writePgm
    marks: 3
    function: writePgm
    rules:
      - id: write-picture
        title: it writes the header and the rows
        marks: 3
        before: *photo
        inputs: { to: out }
        generate: 60

  - id: printPreview
    title: printPreview
    marks: 3
    function: printPreview
    rules:
      - id: preview-framed
        title: it draws the picture in its frame
        marks: 3
        before: *photo
        generate: 60

  - id: style
    title: Style
    marks: 2
    source: style.yaml
