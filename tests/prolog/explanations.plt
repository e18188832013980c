:- use_module(library(hunch)).
:- use_module(library(hunch/render), [print_explanation/3]).
:- use_module(library(help), []).
:- use_module(support).

:- meta_predicate with_letters(+, -, 0), on_terminal(0, -).

% The networks are not trained, but their weights are always the same.
with_letters(More, M, Goal) :-
    format(string(Text),
           ":- dataset(img, rows(Row, ( between(1, 9, I), findall(Line, ( between(1, 3, Y), line(I, Y, Line) ), Row) ))).
            :- network(letter_net, layers([linear(8), tanh, linear(3)])).
            :- network(line_net, layers([columns, linear(4)])).
            nn(letter_net, [X], L, [a,b,c]) :: letter(X, L).
            nn(line_net, [X], Chars, ctc([a,b,c])) :: reads(X, Chars).
            ~s", [More]),
    string_concat("line(I, Y, Line) :- findall(V, ( between(1, 6, X), V is 3 * sin(I * X + Y * I * I) ), Line).\n", Text, All),
    with_program(All, M, Goal).

on_terminal(Goal, Text) :-
    with_output_to(string(Text), ( set_stream(current_output, tty(true)), Goal )).

:- begin_tests(abduce).

test(likeliest_first) :-
    with_program("0.6::a. 0.3::c(1); 0.5::c(2). q :- a, c(1). q :- \\+ a, \\+ c(1).", M,
                 findall(Outcomes-P, abduce(M:q, Outcomes, P), Found)),
    pairs_keys(Found, Order),
    assertion(Order == [[\+ a, c(2)], [a, c(1)], [\+ a, \+ (c(1) ; c(2))]]),
    assertion(same_distribution(Found, [[\+ a, c(2)]-0.2, [a, c(1)]-0.18, [\+ a, \+ (c(1) ; c(2))]-0.08])).

test(lazy) :-
    with_program("0.4::coin(_). some :- between(1, 200, I), coin(I).", M,
                 findnsols(3, Outcomes, abduce(M:some, Outcomes, _), Best)),
    forall(member(Outcomes, Best), assertion(( length(Outcomes, 200), include([Each]>>( Each = coin(_) ), Outcomes, [_]) ))).

test(given_the_evidence) :-
    with_program("0.1::a. 0.2::b. seen :- a ; b. evidence(seen).", M, once(abduce(M:a, Outcomes, P))),
    assertion(Outcomes == [a, \+ b]),
    assertion(near(P, 0.08 / 0.28)).

:- end_tests(abduce).

:- begin_tests(why).

test(revisions_are_marked) :-
    with_program("0.7::d(1); 0.3::d(2).\n0.9::e(1); 0.1::e(2).\nsum(S) :- d(A), e(B), S is A + B.", M, why(M:sum(3), Tree)),
    assertion(Tree = rule(sum(3), _:3, [choice(d(2), 0.3, revised(d(1), 0.7)), choice(e(1), 0.9, predicted), goal(3 is 2 + 1, [])])).

test(the_most_probable_proof_wins) :-
    with_program("0.6::a. 0.9::b. q :- a. q :- b.", M, why(M:q, Tree)),
    assertion(Tree = rule(q, _, [choice(b, _, _)])).

test(through_cycles) :-
    with_program("0.9::e(1, 2). 0.9::e(2, 1). 0.9::e(2, 3). 0.6::e(1, 3).
                  path(X, Y) :- path(X, Z), e(Z, Y).
                  path(X, Y) :- e(X, Y).", M, why(M:path(1, 3), Tree)),
    assertion(Tree = rule(path(1, 3), _, [rule(path(1, 2), _, [choice(e(1, 2), _, _)]), choice(e(2, 3), _, _)])).

test(a_revision_that_avoids_a_cut_is_shown) :-
    with_program("0.8::a. level(high) :- a, !. level(low). low :- level(L), L == low.", M, why(M:low, Tree)),
    assertion(Tree = rule(low, _, [rule(level(low), _, []), _, choice(\+ a, _, revised(a, _))])).

test(meta_calls_show_what_they_read) :-
    with_program("0.8::a(1). 0.3::a(2). q(L) :- findall(X, a(X), L), maplist([Y]>>a(Y), L).", M, why(M:q(L), Tree)),
    assertion(L == [1]),
    assertion(Tree = rule(q([1]), _, [goal(findall(_, _, [1]), [_, _]), choice(a(1), _, predicted)])).

test(constraints_decide_where_a_cut_falls) :-
    with_program("0.9::a(1). 0.8::a(2). first(X) :- a(X), !. q(X) :- dif(X, 1), first(X).", M, why(M:q(_), Tree)),
    assertion(Tree = rule(q(2), _, [_, rule(first(2), _, [choice(a(2), _, _)])])).

test(printed) :-
    with_program("0.25::a. q :- a.", M, with_output_to(string(Text), why(M:q))),
    contains(Text, ["q has probability 0.25", "`- a   0.25, revised from \\+a at 0.75"]).

test(no_proof, fail) :-
    with_program("0.25::a.", M, why(M:(a, \+ a), _)).

:- end_tests(why).

:- begin_tests(terminal, [setup(create_prolog_flag(color_term, true, []))]).

test(colours_only_a_terminal, [setup(unsetenv('NO_COLOR')), cleanup(unsetenv('NO_COLOR'))]) :-
    with_program("0.25::a. q :- a.", M,
                 ( on_terminal(why(M:q), Coloured),
                   with_output_to(string(Plain), why(M:q)),
                   setenv('NO_COLOR', 1),
                   on_terminal(why(M:q), Refused)
                 )),
    contains(Coloured, ["\e[1;33ma\e[0m"]),
    assertion(\+ sub_string(Plain, _, _, _, "\e")),
    assertion(Refused == Plain).

test(source_lines_without_control_characters) :-
    File = 'k\e[2Jb.pl',
    in_scratch(( write_file(File, "0.5::a('\x9B\1m\x202E\').\nq :-\n\ta(_),   % \e]0;title\a\n    true. r.\n\nother.\n"),
                 hunch([query, File, 'why(q)'], 0, Text, _)
               )),
    contains(Text, ["k\\x1B\\[2Jb.pl:2  q :-\n", ".pl:3      a(_),   % \\x1B\\]0;title\\x7\\\n", ".pl:4      true. r.\n"]),
    assertion(\+ sub_string(Text, _, _, _, "other")),
    assertion(\+ ( member(Control, ["\e", "\a", "\x9B\", "\x202E\"]), sub_string(Text, _, _, _, Control) )).

test(a_changed_file_is_not_quoted) :-
    in_scratch(( write_file('kb.pl', "0.5::a.\nq :- a.\n"),
                 hunch([query, 'kb.pl', 'set_time_file(\'kb.pl\', _, [modified(1000)]), why(q)'], 0, Text, _)
               )),
    assertion(\+ sub_string(Text, _, _, _, "q :- a")).

test(evidence) :-
    Tree = corrected(kind(x, cat), 0.8, revised(kind(x, dog), 0.6),
                     [evidence((furry(x) ==> kind(x, cat)), 'kb.pl':7, 0.9, 0.75, -1.25, [furry(x)-0.9])]),
    with_output_to(string(Text), print_explanation(kind(x, cat), 0.8, Tree)),
    contains(Text, ["kind(x, cat)   0.8, revised from kind(x, dog) at 0.6\n",
                    "`- furry(x)==>kind(x, cat)   -1.25, score 0.9, truth 0.75   % kb.pl:7\n   `- furry(x)   0.9\n"]).

test(help_for_every_predicate) :-
    with_output_to(string(Overview), help(hunch)),
    contains(Overview, ["why_not/1"]),
    module_property(hunch, exports(Exports)),
    forall(member(Name/Arity, Exports), assertion(prolog_help:help_objects(Name/Arity, exact, _))),
    with_output_to(string(Text), help(prob/2)),
    contains(Text, ["prob(:Goal, -Probability:float)", "likeliest"]).

:- end_tests(terminal).

:- begin_tests(why_not).

test(fewest_changes_before_the_likeliest) :-
    with_program("0.4::a. 0.4::b. 0.01::c. 0.02::d. q :- a, b ; c ; d.", M,
                 ( why_not(M:q, Changes), once(abduce(M:q, Likeliest, _)), with_output_to(string(Text), why_not(M:q)) )),
    assertion(Changes == [change(\+ d, 0.98, d, 0.02)]),
    assertion(subset([a, b], Likeliest)),
    contains(Text, ["q would hold after 1 change", "d   0.02, revised from \\+d at 0.98"]).

test(nothing_to_change) :-
    with_program("0.5::a.", M, ( why_not(M:a, []), why_not(M:true, []), \+ why_not(M:(a, \+ a), _) )).

test(a_long_addition) :-
    source_path('kb/addition.pl', Sums),
    format(string(More), ":- network(digit_net, layers([linear(10)])). :- include(~q).", [Sums]),
    findall([I], between(1, 15, I), Xs),
    findall([I], between(-15, -1, I), Ys),
    with_letters(More, M,
                 ( once(M:long_addition(Xs, Ys, [Units|Higher])),
                   Other is Units xor 1,
                   why_not(M:long_addition(Xs, Ys, [Other|Higher]), Changes),
                   what_if(Changes, M:long_addition(Xs, Ys, Sum))
                 )),
    assertion(Changes = [_]),
    assertion(Sum == [Other|Higher]).

% The disjunction keeps a goal from being searched, so the grounder is the oracle.
test(dictionaries, forall(( member(Read, [maplist(letter, [img(I), img(J), img(8)]), reads(img(I))]),
                            between(0, 3, I), J is I + 4 ))) :-
    with_letters(":- ground_kb(word/1). word([a,b,c]). word([c,c,a]). word([b,a,b]). word([b,b]).", M,
                 ( Read =.. Parts,
                   append(Parts, [Word], All),
                   Reading =.. All,
                   findall(Word-Changes, why_not(M:(Reading, word(Word)), Changes), [Found-Searched]),
                   findall(Word-Changes, why_not(M:(word(Word), Reading ; fail), Changes), [Expected-Grounded]),
                   what_if(Searched, findall(Word-P, prob(M:(Reading, word(Word)), P), [Likeliest-_|_])),
                   what_if(Searched, M:Reading)
                 )),
    assertion([Found, Found, Found] == [Expected, Word, Likeliest]),
    assertion(maplist([change(A, _, B, P), change(A, _, B, Q)]>>( abs(P - Q) < 1.0e-6 ), Searched, Grounded)).

test(weighted_rules) :-
    with_program(":- unknown(on(lamp)). lamp(1). lamp(2). lamp(3).
                  weight(2) :: on(1). weight(-1) :: on(2). weight(-3) :: on(3). weight(0.5) :: on(1), on(2) ==> on(3).
                  two :- on(X), on(Y), X < Y.", M,
                 ( why_not(M:two, [change(\+ on(2), _, on(2), P)]), once(prob(M:on(2), Marginal)) )),
    assertion(near(P, Marginal)).

:- end_tests(why_not).

:- begin_tests(what_if).

test(lasts_only_while_its_goal_runs) :-
    with_program("0.2::a. :- table t/1. t(yes) :- a. t(no) :- \\+ a.", M,
                 ( findall(Before-In-After-P-Q,
                           ( M:t(Before),
                             what_if(a, ( member(_, [1, 2]), M:t(In), prob(M:a, P) )),
                             M:t(After),
                             prob(M:a, Q)
                           ),
                           Found),
                   catch(what_if(a, ( M:t(_), throw(oops) )), oops, M:t(Thrown)),
                   ( what_if(a, ( M:t(_), fail )) ; M:t(Failed) ),
                   once(what_if(a, between(1, inf, _)))
                 )),
    assertion(Found == [no-yes-no-1.0-0.2, no-yes-no-1.0-0.2]),
    assertion(Thrown-Failed == no-no).

test(the_inner_one_wins) :-
    with_program("0.2::a. 0.2::b.", M, what_if([a, b], ( what_if(\+ a, M:( \+ a, b )), M:a ))).

test(a_label_of_one_row) :-
    with_letters("same(X, Y) :- letter(X, L), letter(Y, L).", M,
                 ( prob(M:same(img(0), img(1)), Before),
                   prob(M:letter(img(1), c), Expected),
                   what_if(letter(img(0), c), ( prob(M:same(img(0), img(1)), P), why(M:same(img(0), img(1)), Tree) )),
                   what_if(letter(img(5), c), prob(M:same(img(0), img(1)), Unrelated)),
                   prob(M:same(img(0), img(1)), After)
                 )),
    assertion(( near(P, Expected), near(Unrelated, Before), near(After, Before) )),
    assertion(Tree = rule(_, _, [choice(letter(img(0), c), 1.0, fixed), choice(letter(img(1), c), _, _)])).

test(inputs_that_the_body_finds) :-
    with_letters("nn(letter_net, [img(I)], L, [a,b,c]) :: named(Name, L) :- nth0(I, [ann, bob], Name).", M,
                 ( prob(M:named(ann, b), Before),
                   what_if(named(bob, b), ( prob(M:named(bob, b), 1.0), prob(M:named(ann, b), After) ))
                 )),
    assertion(near(After, Before)).

test(rules_and_impossible_outcomes) :-
    with_program("0.0::never. 0.9::alarm(H) :- house(H). house(1). house(2). 0.8::\\+alarm(2).", M,
                 ( what_if(never, prob(M:never, 1.0)),
                   what_if(\+ (alarm(1) :- _), prob(M:alarm(1), 0.0)),
                   what_if(\+ \+ alarm(2), prob(M:alarm(2), P))
                 )),
    assertion(near(P, 0.9)).

test(inside_prob_the_evidence_is_of_the_real_world) :-
    with_program("0.5::rain. 0.5::hose. wet :- rain ; hose. evidence(wet).", M,
                 ( prob(M:what_if(\+ rain, wet), Counterfactual), what_if(\+ rain, prob(M:wet, Given)) )),
    assertion(( near(Counterfactual, 2 / 3), near(Given, 1) )).

test(weighted_rules) :-
    with_program(":- unknown(on(lamp)). lamp(1). lamp(2). 0.3::power.
                  weight(-1) :: on(_). weight(2) :: on(1) ==> on(2). weight(3) :: power ==> on(1).", M,
                 forall(member(Fixed, [on(1), \+ on(1), power]),
                        ( once(marginal(M:on(2), Before)),
                          prob(M:on(2), M:Fixed, Expected),
                          once(what_if(Fixed, ( marginal(M:on(2), P), prob(M:on(2), Q) ))),
                          once(marginal(M:on(2), After)),
                          assertion(( near(P, Expected), near(Q, Expected), near(After, Before) ))
                        ))).

test(mistakes) :-
    with_letters("q :- true.", M,
                 ( forall(member(Wrong, [q, letter(img(0), z), letter(_, a), letter(img(0), _), reads(img(0), [z]), nothing]),
                          raises(what_if(Wrong, M:q), ["is no outcome"])),
                   raises(what_if([letter(img(0), a), letter(img(0), b)], M:q), ["outcomes of one choice"]),
                   raises(what_if([_], M:q), ["instantiated"])
                 )).

:- end_tests(what_if).
