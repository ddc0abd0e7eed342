//! The pages in a real browser. These need `chromium`, so they run with `cargo test -- --ignored`.

use std::{
    io::{Read, Write},
    net::TcpListener,
    process::Command,
};

use crate::{
    copying::disguised,
    http::Server,
    review::{Review, add_style},
    support::*,
};

const HARNESS: &str =
    "const $ = (s) => document.querySelector(s), $$ = (s) => [...document.querySelectorAll(s)];
    const answer = (value) => { document.documentElement.textContent = `[[${value}]]`; };";

/// Runs `script` in a page, and returns what it passes to `answer`. `$` and `$$` select elements.
fn in_browser(desk: &Desk, page: &str, script: &str) -> String {
    // A page's own policy would refuse this script, and would hide any that a student slipped in.
    let page = page.replace("Content-Security-Policy", "Ignored");
    desk.write("page.html", format!("{page}<script type=\"module\">{HARNESS}{script}</script>"));
    open(desk, &desk.path("page.html").to_string_lossy())
}

fn open(desk: &Desk, address: &str) -> String {
    let mut chromium = Command::new("chromium");
    chromium.args([
        "--headless",
        "--no-sandbox",
        "--disable-gpu",
        "--disable-background-networking",
        "--no-first-run",
    ]);
    chromium.args([
        "--disable-component-update",
        "--disable-sync",
        "--virtual-time-budget=60000",
        "--window-size=1100,900",
        "--dump-dom",
    ]);
    chromium.arg(format!("--user-data-dir={}", desk.path("profile").display())).arg(address);
    let dom = Ran::from(chromium.output().expect("chromium is not installed")).exits(0).out;
    dom.split_once("[[").and_then(|(_, rest)| rest.split_once("]]")).unwrap().0.into()
}

fn graded() -> Desk {
    const MARKUP: &str = "</pre><script>window.broken = 1</script><img src=x>";
    let prints = numbers(&[("printf(\"\\n\");", &format!("puts(\"{MARKUP}\");"))]);
    let desk = Desk::with_class([
        ("b #1?", numbers(&[(BOUNDS, "")])),
        ("c<img src=x>", prints),
        ("d", NUMBERS.into()),
    ]);
    desk.write("class/a/essay.pdf", "");
    desk.grade("");
    desk
}

#[test]
#[ignore = "needs chromium"]
fn a_report_draws_the_roads_marks_the_line_and_keeps_text_as_text() {
    let desk = graded();
    let page = |student: &str| desk.read(&format!("out/students/{student}/report.html"));
    let script = "const tops = new Set($$('.grid').map((grid) => grid.getBoundingClientRect().top));
        answer([$('.total').textContent, $$('.grid').length, tops.size, $$('.grid .wrong').length, $('.source .lost').id])";
    assert_eq!(
        in_browser(&desk, &page("b #1?"), script),
        format!("68.83 / 70,3,1,2,L{}", line_of(NUMBERS, "!= SPACE) return;"))
    );
    let script =
        "answer([window.broken, $$('img').length, $('.source').textContent.includes('window.broken')])";
    assert_eq!(in_browser(&desk, &page("c<img src=x>"), script), ",0,true");
}

#[test]
#[ignore = "needs chromium"]
fn the_index_sorts_searches_and_links_to_each_report() {
    let desk = graded();
    let script = "const shown = () => $$('#students tbody tr').filter((row) => !row.hidden).map((row) => row.textContent.trim()[0]).join('');
        const seen = [shown()], total = $$('#students th button')[1];
        total.click(); seen.push(shown());
        total.click(); seen.push(shown());
        $('#search').value = 'NO-FILE'; $('#search').dispatchEvent(new Event('input')); seen.push(shown());
        const links = $$('#students a').map((link) => decodeURIComponent(new URL(link.href).pathname).split('/').at(-2).length);
        answer([...seen, $$('img').length, ...links])";
    assert_eq!(in_browser(&desk, &desk.read("out/index.html"), script), "abcd,acbd,dbca,a,0,1,5,12,1");
}

/// Stands in front of a server, as a proxy under `/course/` would, and adds `script` to its page.
fn proxy(server: Server, script: String) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let own = listener.local_addr().unwrap().to_string();
    let address = format!("http://{own}{}", if server.root == "/" { "/course/" } else { &server.root });
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let (mut request, mut room) = (Vec::new(), [0; 4096]);
            let is_whole = |bytes: &[u8]| {
                let text = String::from_utf8_lossy(bytes).to_lowercase();
                let length = text
                    .split_once("content-length: ")
                    .and_then(|(_, rest)| rest.lines().next()?.parse().ok());
                text.find("\r\n\r\n").is_some_and(|end| bytes.len() >= end + 4 + length.unwrap_or(0))
            };
            while let count @ 1.. = if is_whole(&request) { 0 } else { stream.read(&mut room).unwrap_or(0) } {
                request.extend(&room[..count]);
            }
            let request = String::from_utf8(request).unwrap().replacen("/course/", "/", 1);
            let request = request.replace(&own, &server.address).replace("keep-alive", "close");
            let response = match request.split(' ').nth(1) {
                None => continue,
                Some("/test.js") => {
                    format!("HTTP/1.1 200 OK\r\nContent-Type: text/javascript\r\n\r\n{HARNESS}{script}")
                }
                Some("/done") => return,
                Some(_) => match server.send(request.as_bytes()).1 {
                    page if request.starts_with("GET") && page.contains("content-type: text/html") => {
                        page.replacen("content-length", "x", 1) + "<script type=module src=/test.js></script>"
                    }
                    other => other,
                },
            };
            let _ = stream.write_all(response.as_bytes());
        }
    });
    address
}

#[test]
#[ignore = "needs chromium"]
fn the_page_checks_a_dropped_file_and_pasted_text_in_place() {
    let desk = Desk::new();
    let script = format!(
        "const seen = [], shown = () => new Promise((done) => new MutationObserver(done).observe($('main'), {{ childList: true }}));
        const dropped = new DataTransfer();
        dropped.items.add(new File([{:?}], 'mine.c'));
        document.dispatchEvent(new DragEvent('drop', {{ dataTransfer: dropped }}));
        await shown(); seen.push($('.total').textContent, $('button').textContent);
        $('textarea').value = {NUMBERS:?}; $('textarea').dispatchEvent(new Event('input')); $('button').click();
        await shown(); seen.push($('.total').textContent);
        await fetch('/done').catch(() => 0); answer(seen);",
        numbers(&[(BOUNDS, "")])
    );
    assert_eq!(
        open(&desk, &proxy(Server::start(desk.command("serve")), script)),
        "68.83 / 70,Check again,70 / 70"
    );
}

#[test]
#[ignore = "needs chromium"]
fn pasted_code_and_its_report_outlast_a_reload_a_stray_paste_and_a_silent_server() {
    let desk = Desk::new();
    let script = format!(
        "const changed = (part) => new Promise((done) => new MutationObserver(done).observe($(part), {{ childList: true }}));
        const type = (text) => {{ $('textarea').value = text; $('textarea').dispatchEvent(new Event('input')); $('button').click(); }};
        if (!sessionStorage.reloaded) {{
            type({wrong:?});
            await changed('main');
            sessionStorage.reloaded = 1;
            location.reload();
        }} else {{
            const seen = [$('.total').textContent, $('textarea').value === {wrong:?}], stray = new DataTransfer();
            window.confirm = () => !seen.push('asked');
            stray.setData('text', 'int other;');
            document.dispatchEvent(new ClipboardEvent('paste', {{ clipboardData: stray }}));
            seen.push($('textarea').value === {wrong:?});
            type({NUMBERS:?});
            await changed('main');
            seen.push($('.progress summary').textContent, document.activeElement.tagName);
            const working = fetch;
            window.fetch = () => new Promise(() => {{}});
            $('button').click();
            await changed('#status');
            await changed('#status');
            seen.push($('#status').textContent.split('.')[0], $('.total').textContent);
            await working('/done').catch(() => 0);
            answer(seen.join('|'));
        }}",
        wrong = wrong()
    );
    assert_eq!(
        open(&desk, &proxy(Server::start(desk.command("serve")), script)),
        "68.83 / 70|true|asked|true|Since your last check: 68.83 → 70, with 1 fixed and 0 newly broken|H1|The checker is slow to answer|70 / 70"
    );
}

#[test]
#[ignore = "needs chromium"]
fn a_phone_shows_the_first_thing_to_fix_and_all_of_a_wide_road() {
    let desk =
        Desk::with_class([("mine", numbers(&[("road[pos][NUM_COLS - 1] = EXIT", "road[pos][7] = EXIT")]))]);
    desk.grade("");
    // Chromium has no window as narrow as a phone's screen.
    let script = format!(
        "const phone = Object.assign(document.createElement('iframe'), {{ width: 360, height: 640, srcdoc: {} }});
        phone.onload = () => {{
            const page = phone.contentDocument, grids = [...page.querySelectorAll('.grid')];
            const isWhole = (grid) => grid.offsetWidth <= grid.parentElement.clientWidth;
            answer([grids[0].rows[1].cells.length, grids.every(isWhole), page.querySelector('#fix1').offsetTop < 560, page.body.textContent.includes('`')]);
        }};
        document.body.append(phone);",
        serde_json::json!(desk.read("out/students/mine/report.html"))
    );
    assert_eq!(in_browser(&desk, "<body>", &script), "19,true,true,false");
}

#[test]
#[ignore = "needs chromium"]
fn the_desk_marks_by_hand_adjusts_comments_undoes_and_shows_a_pair() {
    let desk = Desk::with_class([("ann", wrong()), ("bob", LETTERS.into()), ("cy", disguised(LETTERS))]);
    add_style(&desk);
    desk.grade("--assignment cases");
    // Each step ends by leaving its page.
    let script = "const seen = JSON.parse(sessionStorage.seen ?? '[]'), note = (value) => sessionStorage.seen = JSON.stringify([...seen, value]);
        const press = (key) => document.body.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }));
        const fill = (form, ...values) => $$(`#${form} :is(select, input:not([type=hidden]))`).forEach((field, nth) => {
            field.value = values[nth] ?? field.value;
            field.dispatchEvent(new Event('input', { bubbles: true }));
        });
        const total = () => $('.total').textContent;
        await [
            () => { note($('#waiting h2').textContent); press('h'); },
            () => { note(total()); fill('hand-style', '3', '', '1'); $('#hand-style button').click(); },
            () => { note($('h1').textContent); press('k'); },
            () => { note(total()); $('#L5').click(); fill('comment', null, 'Good'); fill('adjust', 'add-outside', '1', 'Appeal'); $('#adjust button').click(); },
            () => { note(total()); $('#comment button').click(); },
            () => { note($('#L5 em').textContent); fill('adjust', 'add-outside', '0.5', 'Second thoughts'); $('#adjust button').click(); },
            () => { note(total()); press('u'); },
            () => { note(total()); press('o'); },
            () => { note($('#waiting h2').textContent); $('#similar a').click(); },
            async () => {
                const last = [$('h1').textContent, $$('mark').length > 20];
                await fetch($('nav a').href + 'files/grades.csv');
                await fetch('/done').catch(() => 0);
                answer([...seen, ...last].join('|'));
            },
        ][seen.length]();";
    assert_eq!(
        open(&desk, &proxy(Review::start(&desk).0, script.into())),
        "To mark by hand (3)|not marked|bob: bob.c|72.83 / 75|74 / 75|Good|73.42 / 75|74 / 75|To mark by hand (2)|bob and cy|true"
    );
    assert_eq!(desk.totals(), "ann 74, bob blank, cy blank");
}

#[test]
#[ignore = "needs chromium"]
fn the_index_finds_a_gradebooks_name_without_its_accents_and_keeps_its_view_in_its_address() {
    let desk = Desk::with_class([("sorensenzoe_101_7001_a", NUMBERS.into()), ("leeann_102_7002_a", wrong())]);
    desk.write("export.csv", "Student,ID,Section,Traffic Jam (5)\nPoints Possible,,,70\n\"Sørensen, Zoë\",101,L1,\n\"Lee, Ann\",102,L1,\n");
    desk.grade("--gradebook export.csv");
    let script = "const shown = $$('#students tbody tr').filter((row) => !row.hidden).map((row) => row.cells[0].textContent.trim());
        if (location.hash) answer([...shown, $('[aria-sort]').textContent]);
        else {
            $$('#students th button')[1].click();
            $('#search').value = 'zoe sorensen'; $('#search').dispatchEvent(new Event('input'));
            location.reload();
        }";
    assert_eq!(in_browser(&desk, &desk.read("out/index.html"), script), "101 Sørensen, Zoë,Total");
}
