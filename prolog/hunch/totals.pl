:- module(hunch_totals,
          [ totals/5,                   % +Owner, +Summand, +Code, +Context, -Totals
            only_counts/4               % @Goal, @Later, @Outside, -Counting
          ]).

/** <module> Counts and sums over uncertain goals

Replay would visit every subset of the solutions. A running total has only as many states as there are totals.
*/

:- use_module(core).
:- use_module(context).
:- use_module(control, [pass_signal/1]).
:- autoload(library(apply), [exclude/3, foldl/4, maplist/3]).
:- autoload(library(lists), [member/2]).
:- autoload(library(occurs), [sub_var/2]).
:- autoload(library(pairs), [group_pairs_by_key/2]).

%!  only_counts(@Goal, @Later, @Outside, -Counting) is semidet.
%
%   Goal is a findall/3 whose list serves only for the length/2 that Later begins with. Counting does the same.

only_counts(Goal, Later, Outside, (aggregate_all(count, Inner, Count), Rest)) :-
    subsumes_term(findall(_, _, _), Goal),
    Goal = findall(Template, Inner, List),
    var(List),
    (   subsumes_term((_, _), Later)
    ->  Later = (Next, Rest)
    ;   Next-Rest = Later-true
    ),
    subsumes_term(length(_, _), Next),
    Next = length(Same, Count),
    Same == List,
    \+ sub_var(List, Template-Inner-Count-Rest-Outside).

%!  totals(+Owner, +Summand, +Code, +Context, -Totals:list(pair)) is semidet.
%
%   Totals has `Total-Formula` for the sum of Summand over the solutions of Code. Fails if those can't be listed for
%   all worlds at once.

totals(Owner, Summand, Code, Context, Totals) :-
    \+ replaying(Context),
    with_mode(Context, listing, Listing),
    catch(abandoning_tables(Listing, findall(Value-Conditions, ( run(Code, Listing, Conditions), Value is Summand ), Terms)),
          Ball,
          give_up(Ball)),
    arg(1, Context, Grounding),
    foldl(add_term(Grounding, Owner), Terms, [0-0], Totals).

give_up(Ball) :-
    \+ memberchk(Ball, [hunch_signal(merged), hunch_signal(recurs(_)), hunch_signal(raise(_))]),
    pass_signal(Ball),
    fail.

add_term(Grounding, Owner, Value-Conditions, Totals0, Totals) :-
    disjunction(Grounding, Owner, _-[Conditions], _-Present),
    Absent is Present xor 1,
    findall(Total-[Formula, Before],
            ( member(Total0-Before, Totals0),
              ( Formula = Present, Total is Total0 + Value ; Formula = Absent, Total = Total0 ),
              Formula =\= 1
            ),
            Steps),
    keysort(Steps, Sorted),
    group_pairs_by_key(Sorted, Groups),
    maplist(disjunction(Grounding, Owner), Groups, Totals).

disjunction(Grounding, Owner, Key-Derivations, Key-Formula) :-
    new_atom(Grounding, Owner, Atom),
    forall(member(Conditions, Derivations), ( exclude(==(0), Conditions, Open), derive(Grounding, Atom, Open) )),
    simplified(Grounding, Atom, Formula).
