"""Invented text for pages."""

import random

WORDS = """
account address after amount anchor balance before between boat cargo coffee customer date
delivery engine evening freight from harbour invoice island journey keel market morning north number
order paid payment quantity receipt river rope sail shipping station street table thank the ticket
total under voyage water weight window with you a of to in if is it we by at on or"""
CHINESE_WORDS = """
今天 明年 上午 晚上 港口 货物 已经 到达 请在 之前 付款 客户 收到 发票 船长 检查 天气 计划 北方
市场 价格 数量 合同 双方 同意 运输 时间 地点 工人 正在 修理 大桥 学校 图书 会议 通知 城市 道路
安全 服务"""


def word(dice: random.Random) -> str:
    return dice.choice([word for word in WORDS.split() if len(word) > 3])


def digit(dice: random.Random) -> str:
    return str(dice.randint(0, 9))


def figure(dice: random.Random) -> str:
    return dice.choice([f"{dice.uniform(1, 999):.2f}", str(dice.randint(10, 2999))])


def sentence(dice: random.Random, length: int) -> str:
    words = dice.choices(WORDS.split(), k=length)
    words.insert(dice.randint(1, length), figure(dice))
    return " ".join(words).capitalize()


def paragraph(dice: random.Random) -> list[str]:
    """Its words, with their punctuation."""
    sentences = [
        f"{sentence(dice, dice.randint(3, 7))}, {sentence(dice, dice.randint(2, 5)).lower()}."
        for _ in range(dice.randint(1, 3))
    ]
    return " ".join(sentences).split()


def chinese(dice: random.Random, words: int) -> str:
    return "".join(dice.choices(CHINESE_WORDS.split(), k=words))
