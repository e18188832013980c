:- use_module(library(hunch)).
:- use_module(library(hunch/explain/curves)).
:- use_module(library(hunch/explain/page), [tree_page/4]).
:- use_module(library(process)).
:- use_module(library(sgml)).
:- use_module(library(xpath)).
:- use_module(support).

:- meta_predicate with_pictures(+, -, 0), page(1, -).

% img(I) is dark or bright, and so is the red of tint(I).
with_pictures(More, M, Goal) :-
    format(string(Text),
           "plane(V, Rows) :- length(Rows, 5), length(Row, 7), maplist(=(V), Row), maplist(=(Row), Rows).
            :- dataset(img, rows(Rows, ( between(0, 39, I), V is I mod 2 * 0.8, plane(V, Rows) ))).
            :- dataset(tint, rows(Planes, ( member(V, [0, 200]), maplist(plane, [V, 100, 50], Planes) ))).
            :- network(net, layers([linear(2)])).
            :- network(tint_net, layers([linear(2)])).
            nn(net, [X], S, [dark, bright]) :: shade(X, S).
            nn(tint_net, [X], C, [green, red]) :: colour(X, C).
            truth(img(I), S) :- between(0, 39, I), K is I mod 2, nth0(K, [dark, bright], S).
            ~s", [More]),
    with_program(Text, M, Goal).

page(Write, Dom) :-
    in_scratch(( call(Write, 'page.html'), read_file_to_string('page.html', Text, [encoding(utf8)]) )),
    parsed(Text, Dom).

parsed(Text, Dom) :-
    load_html(string(Text), Dom, [space(preserve), syntax_errors(quiet), max_errors(-1)]),
    assertion(inert(Dom)).

% Nothing but these can be on a page, whatever its names hold.
inert(Dom) :-
    forall(xpath(Dom, //(*), element(Name, Attributes, _)),
           ( memberchk(Name, [ html, head, meta, title, style, body, main, header, section, article, h1, h2, h3, p, div,
                               span, code, b, a, dl, dt, dd, ul, li, details, summary, table, thead, tbody, tr, th, td,
                               figure, figcaption, img, svg, rect, line, text, g, polyline, circle ]),
             forall(member(Key = Value, Attributes), inert_attribute(Key, Value))
           )),
    xpath_chk(Dom, //meta(@'http-equiv' = 'Content-Security-Policy', @content), Policy),
    sub_atom(Policy, 0, _, _, 'default-src \'none\'; img-src data:; style-src \'sha256-').

inert_attribute(Key, Value) :-
    (   Key == src
    ->  sub_atom(Value, 0, _, _, 'data:image/png;base64,')
    ;   Key == href
    ->  sub_atom(Value, 0, _, _, #)
    ;   \+ sub_atom(Key, 0, _, _, on)
    ).

% The text of each element with that name and class.
texts(Dom, Name, Class, Texts) :-
    findall(Text,
            ( xpath(Dom, //Name, Element),
              Element = element(_, Attributes, _),
              ( Class == any -> true ; memberchk(class = Own, Attributes), has_class(Own, Class) ),
              xpath_chk(Element, /self(normalize_space), Text)
            ),
            Texts).

has_class(Classes, Class) :-
    ( is_list(Classes) -> List = Classes ; atomic_list_concat(List, ' ', Classes) ),
    memberchk(Class, List).

shows(Dom, Section, Parts) :-
    xpath_chk(Dom, //section(@id = Section, normalize_space), Text),
    contains(Text, Parts).

% The rows of a PNG file with their filter bytes, and its header.
png(Uri, Header, Bytes) :-
    atom_concat('data:image/png;base64,', Encoded, Uri),
    base64_encoded(Plain, Encoded, [encoding(iso_latin_1)]),
    atom_codes(Plain, Codes),
    once(append(_, [0'I, 0'H, 0'D, 0'R, 0, 0, 0, Width, 0, 0, 0, Height, 8, Type|_], Codes)),
    Header = Width-Height-Type,
    once(append(_, [0'I, 0'D, 0'A, 0'T|Packed], Codes)),
    in_scratch(( setup_call_cleanup(open(packed, write, Out, [type(binary)]), maplist(put_byte(Out), Packed), close(Out)),
                 open(packed, read, Raw, [type(binary)]),
                 setup_call_cleanup(zopen(Raw, In, [multi_part(false)]), read_stream_to_codes(In, Bytes), close(In))
               )).

hostile_page(File) :-
    Name = '"><img src=x onerror=alert(1)>&amp;.pl',
    write_file(Name, "0.4::a('</title><script>alert(1)</script>'); 0.6::a('\\e\"><b>~w').\n\c
                      q(X) :- a(X), X \\== '\\e\"><b>~w'. % </style><iframe>\n"),
    hunch([explain, Name, 'q(_)', '-o', File], 0, "", _).

report(M, Options, File) :-
    train(M:shade(X, S), M:( truth(X, True), ( X == img(6) -> S = bright ; S = True ) ),
          [report(File), epochs(30), batch(4), learning_rate(0.05), progress(false)|Options]).

note_call(Progress) :-
    flag(monitored, Count, Count + 1),
    Progress.epoch < 20.

chromium(Path) :-
    member(Name, [chromium, 'chromium-browser']),
    absolute_file_name(path(Name), Path, [access(execute), file_errors(fail)]),
    !.

% The page as the browser built it. What the policy blocks, and a picture that it can't load, is in its log.
browsed(Write, Dom) :-
    chromium(Chromium),
    in_scratch(( call(Write, 'page.html'),
                 absolute_file_name('page.html', Path),
                 uri_file_name(Uri, Path),
                 open(log, write, Err),
                 process_create(Chromium, [ '--headless', '--no-sandbox', '--disable-gpu', '--user-data-dir=profile',
                                            '--disable-background-networking', '--disable-component-update',
                                            '--enable-logging=stderr', '--dump-dom', Uri
                                          ],
                                [stdout(pipe(Out)), stderr(stream(Err)), process(Process)]),
                 close(Err),
                 set_stream(Out, encoding(utf8)),
                 read_string(Out, _, Text),
                 close(Out),
                 process_wait(Process, exit(0)),
                 read_file_to_string(log, Log, [])
               )),
    assertion(\+ sub_string(Log, _, _, _, "CONSOLE")),
    parsed(Text, Dom).

:- begin_tests(explanation_page).

test(all_its_parts) :-
    with_pictures("unlike(X, Y, C) :- shade(X, S), shade(Y, T), S \\== T, colour(tint(1), C).", M,
                  ( page(save_explanation(M:unlike(img(1), img(3), _)), Dom), prob(M:shade(img(1), dark), P) )),
    assertion(texts(Dom, article, card, [_, _, _])),
    assertion(texts(Dom, article, revised, [_])),
    format(string(Dark), '~3g', [P]),
    shows(Dom, labels, ["shade(img(1), _)", "colour(tint(1), _)", Dark]),
    shows(Dom, revisions, ["shade(img("]),
    shows(Dom, proof, ["revised from", ":9"]),
    shows(Dom, alternatives, ["img(3), green)", "img(3), red)", "The smallest change"]).

test(pictures) :-
    with_pictures("", M, page(save_explanation(M:( shade(img(1), _), colour(tint(1), _) )), Dom)),
    findall(Uri, xpath(Dom, //img(@src), Uri), [Grey, Colour]),
    assertion(png(Grey, 7-5-0, [_, 204|_])),
    assertion(png(Colour, 7-5-2, [_, 200, 100, 50|_])).

test(names_stay_text) :-
    page(hostile_page, Dom),
    assertion(texts(Dom, title, any, ['q(\'</title><script>alert(1)</script>\')'])),
    shows(Dom, labels, ["\"><b>~w')"]),
    shows(Dom, rules, ["\"><img src=x onerror=alert(1)>&amp;.pl:2", "% </style><iframe>"]),
    assertion(\+ xpath(Dom, //img, _)).

test(a_deep_proof_goes_on_below) :-
    with_program("0.9::a(_). chain(0). chain(N) :- N > 0, a(N), K is N - 1, chain(K).", M,
                 page(save_explanation(M:chain(40)), Dom)),
    texts(Dom, span, rule, Rules),
    forall(between(1, 40, N), assertion(( format(atom(Step), 'chain(~d)', [N]), memberchk(Step, Rules) ))),
    forall(xpath(Dom, //a(@href), Link), assertion(( atom_concat(#, Id, Link), xpath(Dom, //'*'(@id = Id), _) ))).

test(weighted_rules) :-
    source_path('examples/smokers/smokers.pl', Smokers),
    hunch([explain, Smokers, 'smokes(bob)'], 0, Atom, ""),
    parsed(Atom, Dom),
    shows(Dom, proof, ["friends(anna, bob), smokes(anna)==>smokes(bob) +1.1 smokers.pl:13"]),
    shows(Dom, rules, ["weight(t(1.1))"]),
    hunch([explain, Smokers, 'smokes(chris), cancer(chris)'], 0, Conjunction, ""),
    parsed(Conjunction, Other),
    shows(Other, labels, ["smokes(chris)"]).

test(dictionaries, forall(member(Goal, [(reads(img(1), W), word(W)), (word(W), reads(img(1), W) ; fail),
                                        (maplist(shade, [img(0), img(1)], W), word(W))]))) :-
    with_pictures(":- network(line_net, layers([columns, linear(3)])).
                   nn(line_net, [X], Chars, ctc([dark, bright])) :: reads(X, Chars).
                   :- ground_kb(word/1). word([dark, dark]). word([bright, bright]).", M,
                  page(save_explanation(M:Goal), Dom)),
    shows(Dom, labels, ["img(1)"]),
    assertion(( texts(Dom, article, card, Cards), is_set(Cards) )),
    shows(Dom, alternatives, ["[dark, dark]", "[bright, bright]"]),
    assertion(xpath(Dom, //img, _)).

test(evidence) :-
    Tree = corrected(shade(img(1), dark), 0.8, revised(shade(img(1), bright), 0.6),
                     [evidence((night(img(2)) ==> shade(img(1), dark)), 'kb.pl':7, 0.9, 0.75, 1.25, [night(img(2))-0.9])]),
    with_pictures("", _, tree_page(shade(img(1), dark), 0.8, Tree, Text)),
    parsed(Text, Dom),
    shows(Dom, proof, ["+1.25 score 0.9, truth 0.75 kb.pl:7", "night(img(2)) 0.9"]),
    shows(Dom, revisions, ["shade(img(1), bright) 0.6"]),
    assertion(findall(Row, xpath(Dom, //img(@alt), Row), ['img(1)', 'img(2)'])).

:- end_tests(explanation_page).

:- begin_tests(training_report).

test(finds_the_wrong_label, forall(member(Method, [exact, abduce, best(2)]))) :-
    with_pictures("", M,
                  ( page(report(M, [method(Method), validation(M:shade(X, S), S, M:truth(X, S))]), Dom),
                    prob(M:shade(img(6), bright), P)
                  )),
    texts(Dom, article, conflict, [Worst|Others]),
    format(string(Probability), ' ~3g', [P]),
    contains(Worst, ["shade(img(6), bright)", Probability]),
    ( Method = best(_) -> true ; contains(Worst, ["revise 1 of 1 label"]) ),
    assertion(length(Others, 11)),
    assertion(xpath(Dom, //img(@alt = 'img(6)'), _)),
    shows(Dom, conflicts, ["Of 40 examples, the trained model gives 1 a"]),
    assertion(texts(Dom, figure, chart, [_, _])).

test(changes_nothing_in_the_training) :-
    findall(Calls-Drawn-P,
            ( member(Options, [[], [report('page.html')]]),
              flag(monitored, _, 0),
              flag(drawn, _, 0),
              with_pictures("", M,
                            ( in_scratch(train(M:shade(X, S), ( between(1, 10, _), M:truth(X, S), flag(drawn, N, N + 1) ),
                                               [epochs(25), batch(50), monitor(note_call), progress(false)|Options])),
                              prob(M:shade(img(0), dark), P)
                            )),
              get_flag(monitored, Calls),
              get_flag(drawn, Drawn)
            ),
            [Without, With]),
    assertion(Without = 20-400-_),
    assertion(With == Without).

test(readings) :-
    with_pictures(":- ground_kb(word/1). word([dark, bright]). word([bright, bright]).
                   valid(Xs) :- maplist(shade, Xs, W), word(W).", M,
                  page([File]>>train(M:valid([X, img(1)]), M:truth(X, _),
                                     [method(abduce), labelled(M:shade(Y, S), M:truth(Y, S)), report(File), progress(false)]),
                       Dom)),
    shows(Dom, curves, ["accepted", "revised", "rejected"]),
    shows(Dom, conflicts, ["Of 80 examples"]).

test(mistakes_show_before_training) :-
    with_program("t(_)::a.", M,
                 in_scratch(( raises(train(M:a, throw(reached), [report('no/folder.html')]), ["folder does not exist"]),
                              raises(train(M:a, member(_, []), [report('a.html')]), ["no solution: member("])
                            ))).

test(curves_stay_short) :-
    new_curves(Curves),
    forall(( between(1, 1001, Epoch), member(Done, [5, 10]) ),
           ( Loss is float(Epoch), note_progress(Curves, progress{epoch: Epoch, done: Done, examples: 10, loss: Loss}) )),
    loss_points(Curves, Points),
    epoch_ends(Curves, Ends),
    assertion(( length(Points, Count), between(120, 241, Count), last(Points, End-_), End =:= 1001 )),
    assertion(forall(nextto(From-_, To-Mean, Points), near(Mean, (From + 1 + To) / 2))),
    assertion(( length(Ends, Kept), Kept =< 241, last(Ends, Last), get_dict(epoch, Last, 1001) )).

:- end_tests(training_report).

:- begin_tests(chromium).

:- if(user:chromium(_)).

test(explanation) :-
    browsed(hostile_page, Dom),
    shows(Dom, rules, ["<img src=x"]).

test(report) :-
    with_pictures("", M, browsed(report(M, []), Dom)),
    shows(Dom, conflicts, ["shade(img(6), bright)"]).

:- else.

test(pages, blocked('Chromium is not installed')).

:- endif.

:- end_tests(chromium).
