# shellcheck shell=bash
printf 'a\nab\nba\n' > words.txt
