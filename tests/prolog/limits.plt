:- use_module(library(hunch)).
:- use_module(support).

grid(Size, Links, Text) :-
    format(string(Text),
           "0.6::edge(X-Y, U-V) :- between(1, ~d, X), between(1, ~d, Y), ( U is X + 1, V = Y ; U = X, V is Y + 1 ), max(U, V) =< ~d.
            link(A, B) :- edge(A, B). ~s
            path(A, A).
            path(A, B) :- link(A, C), path(C, B).
            corner :- path(1-1, ~d-~d).", [Size, Size, Size, Links, Size, Size]).

note(Lower, Upper) :-
    nb_getval(steps, Steps),
    nb_setval(steps, [Lower-Upper|Steps]).

% Every step holds the exact value, and the last meets it.
converges(Goal, Exact, Count) :-
    nb_setval(steps, []),
    bounds(Goal, Lower, Upper, [monitor(note), gap(1.0e-12), time_limit(60)]),
    nb_getval(steps, Steps),
    length(Steps, Count),
    forall(member(L-U, Steps), assertion(( L =< Exact + 1.0e-12, U >= Exact - 1.0e-12 ))),
    assertion(( near(Lower, Exact), near(Upper, Exact) )).

:- begin_tests(limits).

test(grounding, forall(member(Program-Culprit,
                              [ "0.5::a(_).\nq :- up(0).\nup(N) :- a(N), M is N + 1, up(M)."-"up/1 at",
                                "0.5::a(_).\nq :- grow(z).\ngrow(T) :- a(T), grow(s(T))."-"grow/1 at",
                                "0.5::a(_).\nq :- twice(z).\ntwice(T) :- a(1), twice(f(T, T))."-"twice/1 at",
                                "0.5::a(_).\nq :- all(_).\nall(L) :- findall(X, (between(1, 40, X), a(X)), L)."-"all/1 at"
                              ]))) :-
    with_flag(hunch_grounding_limit, 200_000,
              with_program(Program, M, raises(prob(M:q, _), ["grounding is past its limit of 200,000", Culprit, ":3"]))).

test(circuit) :-
    grid(9, "", Text),
    with_program(Text, M, ( with_flag(hunch_circuit_limit, 5000, raises(prob(M:corner, _), ["circuit is past its limit", "path/2 at"])),
                            prob(M:corner, P) )),
    assertion(P > 0).

test(an_interrupted_query_leaves_nothing_stale) :-
    grid(4, "link(A, B) :- edge(B, A).", Text),
    with_program(Text, M, prob(M:corner, Expected)),
    forall(between(1, 20, Step),
           with_program(Text, N, ( Limit is Step * 450,
                                   call_with_inference_limit(prob(N:corner, _), Limit, _),
                                   prob(N:corner, P),
                                   assertion(near(P, Expected)) ))).

:- end_tests(limits).

:- begin_tests(bounds).

test(grids, forall(member(Links, ["", "link(A, B) :- edge(B, A).", "evidence(path(2-2, 4-4), false)."]))) :-
    grid(5, Links, Text),
    with_program(Text, M, ( prob(M:corner, Exact), converges(M:corner, Exact, Steps) )),
    assertion(Steps > 2).

test(past_the_circuit_limit) :-
    grid(9, "", Text),
    with_program(Text, M, ( with_flag(hunch_circuit_limit, 100_000, bounds(M:corner, Lower, Upper, [gap(0.2)])), prob(M:corner, P) )),
    assertion(( Lower < P, P < Upper, Upper - Lower =< 0.2 )).

test(an_infinite_grounding) :-
    with_flag(hunch_grounding_limit, 100_000,
              with_program("0.3::stop(_).
                            stops(N, N) :- stop(N).
                            stops(N, At) :- \\+ stop(N), M is N + 1, stops(M, At).
                            even :- stops(0, At), At mod 2 =:= 0.", M, converges(M:even, 0.3 / (1 - 0.49), _))).

test(training_past_the_circuit_limit) :-
    grid(8, "", Fixed),
    once(sub_string(Fixed, 3, _, 0, Rest)),
    string_concat("t(0.6)", Rest, Text),
    with_flag(hunch_circuit_limit, 60_000,
              with_program(Text, M, ( train(M:corner, true, [method(best(5)), epochs(2), progress(false)]),
                                      prob(M:edge(1-1, 1-2), P),
                                      raises(train(M:(corner, \+ corner, fail), true, [method(best(5))]), ["No labelling"]) ))),
    assertion(P > 0.6).

:- end_tests(bounds).

:- begin_tests(bad_input).

nested(0, _, Term, Term) :- !.
nested(Depth, Name, Inner, Term) :-
    Outer =.. [Name, Inner],
    Less is Depth - 1,
    nested(Less, Name, Outer, Term).

test(questions_inside_questions) :-
    with_program("0.5::a. down(0) :- !, a. down(N) :- M is N - 1, prob(down(M), _).", M,
                 ( prob(M:down(20), 1.0), raises(prob(M:down(-1), _), ["nested past their limit of 1,000"]) )).

test(a_deep_argument) :-
    nested(100_000, s, z, Deep),
    with_program("0.5::a. q(_) :- a.", M, prob(M:q(Deep), 0.5)).

test(deep_and_cyclic_inputs) :-
    nested(100_000, img, 0, Rows),
    nested(100_000, s, z, Deep),
    Row = img(Row),
    List = [1|List],
    with_program(":- dataset(img, rows(R, R = [1, 2])). :- network(n, layers([linear(2)])).
                  nn(n, [X], Y, [a, b])::label(X, Y).", M,
                 forall(member(Input-Text, [Rows-"nested", Row-"nested", Deep-"is no input", List-"is no input"]),
                        raises(M:label(Input, _), [Text]))).

test(a_million_letters) :-
    length(Word, 1_100_000),
    maplist(=(a), Word),
    hunch_lexicons:word_frames(Word, 2_199_999).

save(File, Encoding, Text) :-
    setup_call_cleanup(open(File, write, Out, [encoding(Encoding)]), write(Out, Text), close(Out)).

test(knowledge_bases_as_editors_save_them, forall(member(Encoding-Text,
        [ utf8-"% \u00E9\r0.5::a('\u00E9').\rquery(a(_)).",
          utf8-"\uFEFF% \u00E9\r\n0.5::a('\u00E9').\r\nquery(a(_)).",
          utf16le-"\uFEFF% \u00E9\r\n0.5::a('\u00E9').\r\nquery(a(_))."
        ]))) :-
    in_scratch(( save('a.pl', Encoding, Text), hunch([run, 'a.pl'], 0, "a(\u00E9): 0.5\n", "") )).

test(errors_name_their_line, forall(member(Encoding-Text-Part,
        [ utf8-"% one\r\ra b."-"a.pl:3", iso_latin_1-"0.5::a('Zo\u00EB ').\n0.5::a('Zo\u00E9 ').\nquery(a(_))."-"not UTF-8"]))) :-
    in_scratch(( save('a.pl', Encoding, Text), hunch([run, 'a.pl'], 1, "", Errors) )),
    contains(Errors, [Part]).

:- end_tests(bad_input).
