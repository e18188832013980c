:- module(hunch_reading,
          [ reading/2,                  % +Goal, -Reading
            is_ctc/1,                   % +Reading
            foreign_reading/3           % +Parts, +Target, -Term
          ]).

/** <module> Recognising the goals that read one word

Grounding `reads(X, Word), word(Word)` would list every string that a network could read. So a goal is first unfolded,
as long as only one clause applies. If that leaves only neural calls that spell a word, and at most one call of a
ground knowledge base on that word, it is a reading, and is answered by a search of the index:

    reading(Parts, Word, KB, Steps)

Parts has `part(Id, Inputs, Output)` for each position, or one for the whole word under CTC. KB is `Module:Name` or
`none`. Steps is the proof as why/2 gives it, with the parts and `lookup(Goal)` as its uncertain leaves.
*/

:- use_module(index).
:- use_module('../analysis').
:- use_module('../builtins', [add_arguments/3]).
:- use_module('../cuts', [has_cut/1]).
:- use_module('../concepts', [has_scene_rules/0]).
:- use_module('../evidence').
:- use_module('../fixed', [fixed_outcome/3]).
:- autoload(library(apply), [maplist/2, maplist/3, maplist/4]).
:- autoload(library(lists), [is_set/1, member/2, reverse/2, same_length/2]).
:- autoload(library(occurs), [sub_var/2]).
:- autoload(library(solution_sequences), [limit/2]).

%!  reading(+Goal, -Reading) is semidet.
%
%   Goal is `Module:Body`, and is bound as in all its solutions. Call refresh/0 first.

reading(Module:Goal, reading(Parts, Word, KB, Steps)) :-
    acyclic_term(Goal),
    steps(Goal, Module, 10_000, Steps, [], found([], none), found(Reversed, Lookup)),
    reverse(Reversed, Found),
    term_attvars(Goal-Found-Lookup, []),
    spelling(Found, Lookup, Parts, Word),
    ( Lookup = Source-Entry -> Entry == Word, \+ ground(Word), KB = Source ; KB = none ),
    evidence_goal(Module, inference, Evidence),
    Evidence == true,
    \+ has_scene_rules.

spelling([part(Id, Inputs, Word)], _, Parts, Spelled) :-
    is_ctc_choice(Id),
    !,
    ( var(Word) -> true ; is_list(Word), ground(Word) ),
    Parts-Spelled = [part(Id, Inputs, Word)]-Word.
spelling(Found, Lookup, Parts, Word) :-
    Found \== [],
    maplist(free_label, Found, Choices, Labels),
    (   Lookup = _-Word
    ->  is_list(Word),
        is_set(Choices)                 % a search can't make two positions agree
    ;   Word = Labels
    ),
    term_variables(Word, Variables),
    Variables == Word,
    same_length(Word, Labels),
    ( Word == Labels -> Parts = Found ; maplist(part_with(Found), Word, Parts) ).

free_label(part(Id, Inputs, Label), Id-Inputs, Label) :-
    var(Label),
    \+ is_ctc_choice(Id).

part_with(Parts, Label, Part) :-
    member(Part, Parts),
    arg(3, Part, Own),
    Own == Label,
    !.

is_ctc_choice(Id) :-
    once(hunch_choice:declared(Id, _, Spec, _)),
    Spec = labels(head(_, _, ctc, _), _, _, _).

%!  is_ctc(+Reading) is semidet.

is_ctc(reading([part(Id, _, _)], _, _, _)) :-
    is_ctc_choice(Id).

% The last two arguments are `found(Parts, Lookup)`, before and after. Lookup is `KB-Entry` or `none`.
steps(Goal, Module, Depth, Steps, Rest, Found0, Found) :-
    callable(Goal),
    (   Goal == true
    ->  Steps-Found = Rest-Found0
    ;   Goal = (First, Second)
    ->  steps(First, Module, Depth, Steps, Middle, Found0, Found1),
        steps(Second, Module, Depth, Middle, Rest, Found1, Found)
    ;   Goal = Other:Inner
    ->  atom(Other),
        steps(Inner, Other, Depth, Steps, Rest, Found0, Found)
    ;   Module == hunch_choice
    ->  ( Goal = label(Id, Inputs, Output) -> true ; Goal = sequence(Id, Inputs, Output) ),
        ground(Inputs),
        \+ fixed_outcome(Id, Inputs, _),
        Found0 = found(Parts, Lookup),
        Steps = [part(Id, Inputs, Output)|Rest],
        Found = found([part(Id, Inputs, Output)|Parts], Lookup)
    ;   kb_call(Module, Goal, KB, Entry),
        \+ ground(Entry)
    ->  Found0 = found(Parts, none),
        Steps = [lookup(Goal)|Rest],
        Found = found(Parts, KB-Entry)
    ;   Depth > 0,
        Deeper is Depth - 1,
        classify(Module, Goal, Class),
        call_steps(Class, Goal, Module, Deeper, Steps, Rest, Found0, Found)
    ).

call_steps(library(system), Left = Right, _, _, Steps, Steps, Found, Found) :-
    !,
    unify_with_occurs_check(Left, Right).
call_steps(library(apply), Goal, Module, Depth, Steps, Rest, Found0, Found) :-
    Goal =.. [maplist, Closure|Lists],
    member(Proper, Lists),
    is_list(Proper),
    !,
    maplist(same_length(Proper), Lists),
    each_element(Lists, Closure, Goals),
    steps(Goals, Module, Depth, Steps, Rest, Found0, Found).
call_steps(user(Predicate), Goal, _, Depth, [Step|Rest], Rest, Found0, Found) :-
    predicate_traits(Predicate, Traits),
    (   memberchk(uncertain, Traits)
    ;   \+ ground(Goal),
        \+ is_independent(Goal, Found0)
    ),
    !,
    Predicate = Home:_,
    \+ predicate_property(Home:Goal, meta_predicate(_)),
    \+ negative_goal(Home:Goal, _),
    only_solution(Goal-Body-Where, program_clause(Predicate, (Goal :- Body), Where)),
    steps(Body, Home, Depth, Children, [], Found0, Found),
    ( subsumes_term(hunch_choice:_, Body) -> Children = [Step] ; Step = rule(Goal, Where, Children) ).
call_steps(_, Goal, Module, _, [goal(Goal, [])|Rest], Rest, Found, Found) :-
    is_independent(Goal, Found),
    \+ has_cut(Goal),
    goal_traits(Module, Goal, Traits),
    forall(member(Trait, Traits), Trait == inspects),
    catch(( ground(Goal) -> once(Module:Goal) ; only_solution(Goal, Module:Goal) ), error(_, _), fail).

each_element(Lists, Closure, Goals) :-
    (   maplist(first_and_rest, Lists, Firsts, Rests)
    ->  add_arguments(Closure, Firsts, Goal),
        Goals = (Goal, Later),
        each_element(Rests, Closure, Later)
    ;   Goals = true
    ).

first_and_rest([First|Rest], First, Rest).

% Goal can't see what has been read or looked up.
is_independent(Goal, Found) :-
    term_variables(Goal, Variables),
    \+ ( member(Variable, Variables), sub_var(Variable, Found) ).

:- meta_predicate only_solution(?, 0).

only_solution(Template, Goal) :-
    findall(Template, limit(2, Goal), [Only]),
    Template = Only.

%!  foreign_reading(+Parts, +Target, -Term) is det.
%
%   Term is the reading as words.hpp takes it.

foreign_reading(Parts, Target, reading(Calls, Target)) :-
    maplist(foreign_part, Parts, Calls).

foreign_part(part(Id, Inputs, _), part(Head, Inputs, Labels)) :-
    once(hunch_choice:declared(Id, _, labels(Head, Labels, _, _), _)).
