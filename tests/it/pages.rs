//! The pages in a real browser. These need `chromium`, so they run with `cargo test -- --ignored`.

use std::{
    io::{Read, Write},
    net::TcpListener,
    process::Command,
};

use crate::{http::Server, support::*};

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
    let address = format!("http://{}/course/", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let (mut request, mut room) = (Vec::new(), [0; 4096]);
            let is_whole = |bytes: &[u8]| {
                bytes.ends_with(if bytes.starts_with(b"POST") { b"--\r\n" } else { b"\r\n\r\n" })
            };
            while let count @ 1.. = if is_whole(&request) { 0 } else { stream.read(&mut room).unwrap_or(0) } {
                request.extend(&room[..count]);
            }
            let request = String::from_utf8(request).unwrap().replacen("/course/", "/", 1);
            let response = match request.split(' ').nth(1) {
                None => continue,
                Some("/test.js") => {
                    format!("HTTP/1.1 200 OK\r\nContent-Type: text/javascript\r\n\r\n{HARNESS}{script}")
                }
                Some("/done") => return,
                Some("/") => {
                    server.send(request.as_bytes()).1.replace("content-length", "x")
                        + "<script type=module src=test.js></script>"
                }
                Some(_) => server.send(request.as_bytes()).1,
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
        await fetch('done').catch(() => 0); answer(seen);",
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
            await working('done').catch(() => 0);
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
