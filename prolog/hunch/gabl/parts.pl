:- module(hunch_parts,
          [ single_part/2,              % +Entry, -Part
            joined_part/3,              % +Older, +Newer, -Part
            without_entry/4,            % +Parts0, +Entry, +Generation, -Parts
            part_size/2,                % +Part, -Size
            parts_have/2,               % +Parts, +Entry
            parts_neighbour/7,          % +Parts, +Hamming, +Seen, +Least, +Most, ?Entry, ?Distance
            parts_likeliest/4           % +Parts, :Search, +Count, -Ranked
          ]).

/** <module> Searching an index that is in several parts

A part is `part(Lexicon, Dropped)`, and parts come in the order of their entries. Dropped is `none`, or
`dropped(Trie, Generation)`. The trie has the generation in which an entry was retracted, and a part ignores later ones,
so that a search goes on with the entries that it began with.
*/

:- set_prolog_flag(optimise, true).

:- use_module(lexicons).
:- autoload(library(apply), [exclude/3]).
:- autoload(library(lists), [member/2, selectchk/4]).
:- autoload(library(solution_sequences), [limit/2]).

:- meta_predicate parts_likeliest(+, 3, +, -).

is_dropped(dropped(Trie, Now), Number) :-
    trie_lookup(Trie, Number, Generation),
    Generation =< Now.

holder(Parts, Entry, Part, Number) :-
    member(Part, Parts),
    Part = part(Lexicon, Dropped),
    lexicon_number(Lexicon, Entry, Number),
    \+ is_dropped(Dropped, Number),
    !.

%!  parts_have(+Parts:list, +Entry:list) is semidet.

parts_have(Parts, Entry) :-
    holder(Parts, Entry, _, _).

%!  part_size(+Part, -Size:integer) is det.
%
%   Counts the dropped entries too.

part_size(part(Lexicon, _), Size) :-
    lexicon_size(Lexicon, Size, _, _).

%!  single_part(+Entry:list, -Part) is det.

single_part(Entry, part(Lexicon, none)) :-
    words_new(Words),
    words_add(Words, Entry),
    lexicon_new(Words, Lexicon).

%!  joined_part(+Older, +Newer, -Part) is semidet.

joined_part(Older, Newer, part(Lexicon, none)) :-
    words_new(Words),
    forall(( member(part(Each, Dropped), [Older, Newer]),
             lexicon_size(Each, Size, _, _),
             Last is Size - 1,
             between(0, Last, Number),
             \+ is_dropped(Dropped, Number)
           ),
           ( lexicon_entry(Each, Number, Entry), words_add(Words, Entry) )),
    lexicon_new(Words, Lexicon).

%!  without_entry(+Parts0:list, +Entry:list, +Generation:integer, -Parts:list) is semidet.

without_entry(Parts0, Entry, Generation, Parts) :-
    holder(Parts0, Entry, Part, Number),
    Part = part(Lexicon, Dropped),
    ( Dropped = dropped(Trie, _) -> true ; trie_new(Trie) ),
    trie_insert(Trie, Number, Generation),
    selectchk(Part, Parts0, part(Lexicon, dropped(Trie, Generation)), Parts).

%!  parts_neighbour(+Parts:list, +Hamming:boolean, +Seen, +Least:integer, +Most:integer, ?Entry, ?Distance) is nondet.
%
%   Each entry at a Distance from Least to Most, nearest first.

parts_neighbour(Parts, Hamming, Seen, Least, Most, Entry, Distance) :-
    (   Parts = [part(Lexicon, none)]
    ->  lexicon_neighbours(Lexicon, Hamming, Seen, Least, Most, Found),
        member(Distance-Number, Found)
    ;   findall(D-(Each-N),
                ( member(part(Each, Dropped), Parts),
                  lexicon_neighbours(Each, Hamming, Seen, Least, Most, Found),
                  member(D-N, Found),
                  \+ is_dropped(Dropped, N)
                ),
                All),
        keysort(All, Sorted),
        member(Distance-(Lexicon-Number), Sorted)
    ),
    lexicon_entry(Lexicon, Number, Entry).

%!  parts_likeliest(+Parts:list, :Search, +Count:integer, -Ranked:list) is det.
%
%   Ranked has `found(LogProbability, Lexicon, Number)` for the Count likeliest entries. Search is called with a lexicon
%   and a count, and gives so many `Number-LogProbability`, likeliest first.

parts_likeliest(Parts, Search, Count, Ranked) :-
    findall(found(Log, Lexicon, Number),
            ( member(part(Lexicon, Dropped), Parts),
              kept(Search, Lexicon, Dropped, Count, Count, Kept),
              member(Number-Log, Kept)
            ),
            All),
    (   Parts = [part(_, none)]
    ->  Ranked = All
    ;   sort(1, @>=, All, Sorted),
        findall(Found, limit(Count, member(Found, Sorted)), Ranked)
    ).

kept(Search, Lexicon, Dropped, Count, Width, Kept) :-
    call(Search, Lexicon, Width, Found),
    ( Dropped == none -> Left = Found ; exclude(is_dropped_pair(Dropped), Found, Left) ),
    (   length(Left, Length),
        Length < Count,
        length(Found, Width)
    ->  Wider is 4 * Width,
        kept(Search, Lexicon, Dropped, Count, Wider, Kept)
    ;   Kept = Left
    ).

is_dropped_pair(Dropped, Number-_) :-
    is_dropped(Dropped, Number).
