:- use_module(library(hunch)).
:- use_module(library(random)).
:- use_module(support).

% A word is drawn with two columns for each letter and a gap after it. A letter inks its own row, under noise.
drawing(Word, Rows) :-
    findall(Column, ( member(Letter, Word), member(Column, [Letter, Letter, gap]) ), Inked),
    length(Columns, 12),
    append(Inked, Margin, Columns),
    maplist(=(gap), Margin),
    findall(Row, ( member(Letter, [a,b,c]), maplist(ink(Letter), Columns, Row) ), Rows).

ink(Letter, Column, Value) :-
    ( Letter == Column -> Value is 1 + 0.4 * random_float ; Value is 0.4 * random_float ).

:- meta_predicate with_reader(+, -, 0).

with_reader(More, M, Goal) :-
    source_path('kb/abduction.pl', Clauses),
    format(string(Text),
           ":- include(~q).
            :- ground_kb(word/1).
            word([a,b,c]). word([c,a,b,b]). word([b,a]). word([c,c,a]). word([a,c,b,a]).
            truth(img(I), Word) :- findall(W, limit(5, word(W)), Ws), between(0, 199, I), K is I mod 5, nth0(K, Ws, Word).
            :- set_random(seed(1)), dataset(img, rows(Rows, ( truth(_, Word), user:drawing(Word, Rows) ))).
            :- network(net, layers([conv(8, [3, 3], [padding([0, 1])]), relu, columns, residual_lstm, linear(4)])).
            nn(net, [X], Chars, ctc([a,b,c])) :: reads(X, Chars).
            valid(X) :- reads(X, Word), word(Word).
            few(X, Word) :- limit(3, truth(X, Word)).
            :- network(letter_net, layers([linear(8), tanh, linear(3)])).
            nn(letter_net, [X], L, [a,b,c]) :: letter(X, L).
            spelled(Xs, Word) :- maplist(letter, Xs, Word), word(Word).
            ~s", [Clauses, More]),
    with_program(Text, M, Goal).

weakly_trained(M) :-
    train(M:reads(X, W), M:few(X, W), [epochs(80), batch(1), learning_rate(0.02), threads(1), progress(false)]).

score(M, Share) :-
    accuracy(M:reads(X, W), W, M:truth(X, W), Share).

note(Progress) :-
    nb_setval(last_progress, Progress).

:- begin_tests(readings).

% The disjunction keeps a goal from being searched, so the grounder is the oracle.
test(searching_agrees_with_grounding, forall(member(Xs, [[[1],[5],[-3]], [[2],[-2]], [[1],[1],[4]], [[9]]]))) :-
    with_reader("", M,
                ( findall(W-P, prob(M:spelled(Xs, W), P), Found),
                  findall(W-P, prob(M:(word(W), maplist(letter, Xs, W) ; fail), P), Expected),
                  findall(Os-P, abduce(M:(\+ \+ spelled(Xs, _)), Os, P), Worlds),
                  findall(Os-P, abduce(M:spelled(Xs, _), Os, P), Abduced)
                )),
    assertion(same_distribution(Found, Expected)),
    assertion(same_distribution(Abduced, Worlds)).

test(ctc_probabilities) :-
    with_reader("", M,
                ( weakly_trained(M),
                  findall(W-P, ( M:word(W), prob(M:reads(img(7), W), P) ), Each),
                  findall(W-P, prob(M:(reads(img(7), W), word(W)), P), Ranked),
                  findall(W-P, prob(M:(reads(img(7), W), word(W), W \== []), P), Grounded),
                  prob(M:valid(img(7)), Valid),
                  prob(M:valid(img(8)), Other),
                  prob(M:(valid(img(7)), \+ valid(img(8))), Both),
                  prob(M:reads(img(7), [b,a]), M:valid(img(7)), Given),
                  prob(M:(reads(img(7), [b,a]), reads(img(7), [a,b,c])), Impossible),
                  prob(M:reads(img(7), [z]), Foreign),
                  why(M:(valid(img(7)), \+ valid(img(8))), Tree)
                )),
    assertion(same_distribution(Ranked, Each)),
    assertion(same_distribution(Grounded, Each)),
    assertion(sort(2, @>=, Ranked, Ranked)),
    aggregate_all(sum(P), member(_-P, Each), Total),
    memberchk([b,a]-Own, Each),
    assertion(near(Valid, Total)),
    assertion(near(Both, Valid * (1 - Other))),
    assertion(near(Given, Own / Valid)),
    assertion(Impossible-Foreign == 0.0-0.0),
    Ranked = [Best-_|_],
    assertion(sub_term(choice(reads(img(7), Best), _, _), Tree)).

test(why_shows_the_reading_the_edits_and_the_runners_up) :-
    with_reader("", M, ( weakly_trained(M), once(M:reads(img(0), Seen)), retract(M:word([a,b,c])),
                         why(M:valid(img(0)), Tree), with_output_to(string(Text), why(M:valid(img(0)))),
                         findall(W-P, prob(M:(reads(img(0), W), word(W)), P), [Best-Share|Others]),
                         distance(M:word, Seen, Best, Distance) )),
    Tree = rule(valid(img(0)), _, [choice(_, _, revised(reads(_, Seen), _)), entry(word(Best), Q, read(Seen, _), Edits, Next)]),
    assertion(near(Q, Share)),
    assertion(length(Edits, Distance)),
    assertion(append(Next, _, Others)),
    contains(Text, ["read \"", "chose \"", "edit: ", "runner-up \""]).

test(abduction_improves_a_weak_reader,
     forall(member(Goal-Options,
                   [ valid(X)-[method(abduce)], valid(X)-[method(abduce), targets(hard), threshold(0.001)], valid(X)-[],
                     valid(X)-[method(best(2)), labelled(reads(Y, V), few(Y, V))],
                     reads(X, W)-[revise(most_confident(reads, word, 3, 0.001, X, W))] ]))) :-
    with_reader("", M, ( weakly_trained(M), score(M, Before),
                         train(M:Goal, M:truth(X, _),
                               M:[epochs(8), batch(8), sample(100), threads(1), progress(false), monitor(user:note)|Options]),
                         score(M, After) )),
    nb_getval(last_progress, Progress),
    assertion(Before < 0.9),
    assertion(After > 0.97),
    assertion(memberchk(Progress.examples, [100, 103])),
    assertion(near(Progress.accepted + Progress.revised + Progress.rejected, 1)),
    assertion(Progress.accepted > 0.9).

test(ties_and_unlikely_entries_are_rejected) :-
    with_reader("one(_, [a,b,a]).", M,
                ( \+ M:only_nearest(one, word, 3, edit, x, _),
                  M:only_nearest(one, word, 3, hamming, x, [a,b,c]),
                  weakly_trained(M),
                  train(M:valid(X), M:truth(X, _), [method(abduce), threshold(1), progress(false), monitor(note)]) )),
    nb_getval(last_progress, Progress),
    assertion(Progress.rejected =:= 1).

test(validation_undoes_harm) :-
    with_reader("", M,
                ( weakly_trained(M), prob(M:valid(img(3)), Before),
                  setup_call_cleanup(asserta(user:thread_message_hook(hunch_validation(_), warning, _), Hook),
                                     train(M:reads(X, W), M:truth(X, _),
                                           [ revise(W = [a]), learning_rate(0.05), batch(8), progress(false),
                                             validation(M:reads(Y, V), V, M:truth(Y, V)) ]),
                                     erase(Hook)),
                  prob(M:valid(img(3)), After) )),
    assertion(Before == After).

test(words_that_can_not_be_read_are_named) :-
    Train = train(M:valid(X), M:few(X, _), [method(abduce)]),
    forall(member(Entry-Parts, [ "word([a,x])."-["\"ax\"", "symbol x", "net", ":13"],
                                 "word([a,a,a,a,a,a,a])."-["\"aaaaaaa\"", "13 CTC frames", "gives 12"] ]),
           raises(with_reader(Entry, M, Train), Parts)),
    with_reader("", N, ( raises(train(N:reads(img(0), [a,a,a,a,a,a,a]), true, []), ["\"aaaaaaa\"", "img(0)", "frames"]),
                         raises(train(N:reads(img(0), [q]), true, []), ["symbol q"]),
                         raises(prob(N:reads(img(0), _), _), ["too many readings"]),
                         raises(train(N:(\+ valid(img(0))), true, []), ["CTC network learns"]),
                         raises(train(N:valid(img(0)), true, [revise(true)]), ["must read one word"]),
                         raises(train(N:reads(img(0), _), true, [revise(true)]), ["bind the whole word"]),
                         retractall(N:word(_)),
                         raises(train(N:valid(img(0)), true, []), ["word/1 is empty"]) )).

test(iam_layout) :-
    source_path('kb/iam.pl', Loader),
    format(string(Text), ":- include(~q).", [Loader]),
    % A PNG of two black pixels over two white ones.
    Picture = [ 137,80,78,71,13,10,26,10,0,0,0,13,73,72,68,82,0,0,0,2,0,0,0,2,8,0,0,0,0,87,221,82,248,0,0,0,
                14,73,68,65,84,120,156,99,96,96,96,248,255,31,0,3,3,1,255,50,135,3,106,0,0,0,0,73,69,78,68,174,66,96,130 ],
    in_scratch(( make_directory_path('words/a01/a01-000u'),
                 setup_call_cleanup(open('words/a01/a01-000u/a01-000u-00-00.png', write, Out, [type(binary)]),
                                    maplist(put_byte(Out), Picture), close(Out)),
                 write_file('words.txt', "\uFEFF# comment\r\n\r\na01-000u-00-00 ok 154 408 768 27 51 NP M Ps\r\n\c
                                          a01-000u-00-01 err 154 507 766 213 48 NN MOVE\r\n"),
                 write_file('bad.txt', "\na01-000u-00-00 ok\n"),
                 with_program(Text, M, ( M:load_iam(scan, 'words.txt', words, []),
                                         findall(X-W, M:iam_word(X, W), Words), value(scan(0), Rows),
                                         raises(M:load_iam(scan, 'bad.txt', words, []), ["bad.txt:2"]),
                                         raises(dataset(other, scans(['bad.txt'], 4, 4)), ["bad.txt", "PNG"]) )) )),
    assertion(Words == [scan(0)-['M', ' ', 'P', s]]),
    assertion(( Rows = [[255|Top]|_], last(Top, 0), last(Rows, [0|_]) )).

:- end_tests(readings).
